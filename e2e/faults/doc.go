// Package faults runs two servers and three workers under a stream of pull requests, breaks them and all that they
// depend on, and has package history judge the outcome. Its tests have the build tag "system", and need Linux.
package faults
