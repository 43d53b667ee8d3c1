#!/usr/bin/env bash
# Renders static/icon.svg to the PNG files that the manifest names. Needs chromium.
set -euo pipefail
cd "$(dirname "$0")/static"
for size in 16 48 128; do
  page="<body style='margin:0'><img width=$size src='data:image/svg+xml;base64,$(base64 <icon.svg | tr -d '\n')'>"
  chromium --headless --no-sandbox --hide-scrollbars --default-background-color=00000000 \
    --window-size="$size,$size" --screenshot="icon-$size.png" "data:text/html,$page"
done
