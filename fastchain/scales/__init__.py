"""Ways to give a puzzle a number: `Scale`, ladders as data, and a folder for each driver."""
