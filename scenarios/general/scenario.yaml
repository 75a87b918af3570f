version: 1
project: reading-list
