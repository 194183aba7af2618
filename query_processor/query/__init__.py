"""What a mediator asks of a node, and what it gets back. All of it travels as JSON."""
