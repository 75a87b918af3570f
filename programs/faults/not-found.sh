#!/bin/sh
${REPORT} ${TOOL}
echo "${TOOL}: command not found" >&2
exit 127
