# There is no backend block, so Stategraph keeps this root's state.
locals {
  address_space = "10.0.0.0/16"
}
