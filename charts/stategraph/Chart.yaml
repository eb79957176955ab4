apiVersion: v2
name: stategraph
description: Plans and applies Terraform and OpenTofu from pull requests
type: application
# `make dist` gives both the version of the program.
version: 0.0.0-dev
appVersion: 0.0.0-dev
kubeVersion: ">=1.27.0-0"
keywords: [terraform, opentofu, github, gitlab]
