"""The FAQ in words. `variants.faqs` gathers its facts."""
