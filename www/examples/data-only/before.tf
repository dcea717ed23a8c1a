data "null_data_source" "lookup" {
  inputs = { region = "north" }
}
