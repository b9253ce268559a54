"""MediaWiki's XML exports."""
