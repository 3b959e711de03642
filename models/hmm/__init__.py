"""The one engine behind every model: a topology, a table of emissions, and a forward step."""
