#!/bin/sh
# Makes moves.tfplan, import.tfplan and import.json in the folder above: make.sh BINARY PLUGIN_DIR
set -eu
terraform=$1 plugins=$2 here="$(cd "$(dirname "$0")" && pwd)"
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=/dev/null
scratch=$(mktemp -d)
cd "$scratch"
cp "$here/import.tf" main.tf
"$terraform" plan -out="$here/../import.tfplan"
"$terraform" show -json "$here/../import.tfplan" > "$here/../import.json"
cp "$here/before.tf" main.tf
"$terraform" init -plugin-dir="$plugins"
"$terraform" apply -auto-approve
cp "$here/after.tf" main.tf
echo 'share = 0.1' > terraform.tfvars
"$terraform" plan -out="$here/../moves.tfplan"
rm -r "$scratch"
