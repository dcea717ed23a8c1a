#!/bin/sh
# Makes NAME.tfplan and NAME.json here with a real binary: make.sh BINARY PLUGIN_DIR NAME [PLAN FLAGS]
set -eu
terraform=$1 plugins=$2 out="$(cd "$(dirname "$0")" && pwd)/$3"
shift 3
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=/dev/null
scratch=$(mktemp -d)
cp -r "$(dirname "$out")/source/." "$scratch"
cd "$scratch/app"
"$terraform" init -plugin-dir="$plugins"
"$terraform" apply -auto-approve
"$terraform" plan -out="$out.tfplan" -var release=2 -var 'zones=["a"]' "$@"
"$terraform" show -json "$out.tfplan" > "$out.json"
rm -r "$scratch"
