"""A package, so that package-scoped fixtures stop Playwright and its event loop."""
