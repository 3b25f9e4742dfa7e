"""The facts of a FAQ: what players will ask, and what the rules do. `reports.faqs` words them."""
