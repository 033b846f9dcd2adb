#!/usr/bin/env bash
# Regenerates the ready-made maps in topologies/, byte for byte.
set -euo pipefail
cd "$(dirname "$0")/.."

for links_and_near in "7 4" "16 8"; do
    read -r links near <<<"$links_and_near"
    cargo run --quiet --release --package sparsefield -- topology \
        --links "$links" --near "$near" --radius 2 --reciprocity 0.5 --seed 0 \
        --output "topologies/near-far-$links.sft"
done
