#!/bin/sh
${REPORT}
exec git-${WAY}-pack "$@"
