//go:build !soak

package differential

const defaultSeeds, defaultCases = 2, 3
