"""The commands: options in, a library call, output. Each imports heavy modules only to run."""
