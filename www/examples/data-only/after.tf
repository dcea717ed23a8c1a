# The last data source has been removed:
#
# data "null_data_source" "lookup" {
#   inputs = { region = "north" }
# }
terraform {}
