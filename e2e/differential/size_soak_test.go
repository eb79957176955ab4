//go:build soak

package differential

const defaultSeeds, defaultCases = 6, 6
