# What the recorded expressions can refer to. local.any is unknown, and has no type.
locals {
  bool     = convert(local.any, bool)
  number   = convert(local.any, number)
  string   = convert(local.any, string)
  list     = convert(local.any, list(string))
  set      = convert(local.any, set(string))
  map      = convert(local.any, map(string))
  tuple    = convert(local.any, tuple([string, number]))
  object   = convert(local.any, object({ a = string, b = number }))
  objects  = convert(local.any, list(object({ a = string })))
  prefixed = "pre-${local.string}"
  small    = local.bool ? 1 : 5
  few      = local.bool ? tolist(["a"]) : tolist(["a", "b", "c"])
  template = "$${a}-%%{ for x in b }$${x},%%{ endfor }"
  single   = "$${a}"
  broken   = "$${a"
  secret   = sensitive("$${a}!")
}
