"""Speed and memory, measured against their targets. See docs/performance.md."""
