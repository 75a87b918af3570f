#!/bin/sh
# Keeps a diff to the code.
set -e
git checkout -- docs
git status --short
