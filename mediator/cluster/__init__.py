"""How the mediator reaches nodes and collectors, and which class is placed on which node."""
