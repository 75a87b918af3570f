#!/bin/sh
# Writes .env.example from .env. Ordinary values stay, as defaults.
set -e
sed -E 's/^([A-Z_]*(PASSWORD|SECRET|TOKEN))=.*/\1=/' .env > .env.example
echo "Wrote .env.example"
