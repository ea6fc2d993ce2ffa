"""Plans as programs for hubs, and as files for other tools."""
