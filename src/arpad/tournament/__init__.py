"""What players ask during an event: performance, norms, what they need, and forecasts."""
