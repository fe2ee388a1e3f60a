name: nagi-agent-state
description: Tells Nagi which session is open, and whether Hermes is idle, working or blocked
