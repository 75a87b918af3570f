# What `crashtest smoke --signals` expects of an install. Every key is optional.
hooks: [SessionStart, PreToolUse]
skills: [task-router]
markers: ['[verified]']
allowDenials: false
