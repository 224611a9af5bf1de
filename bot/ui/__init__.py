"""What all cogs share: cards, forms, button routing, painting and the error boundary."""
