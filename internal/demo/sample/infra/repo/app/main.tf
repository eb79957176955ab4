# There is no backend block, so Stategraph keeps this root's state.
locals {
  image = "web:1.0"
}
