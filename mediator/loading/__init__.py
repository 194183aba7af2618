"""Loading: collectors read and classify (`reading`), the mediator gives ids (`admission`), collectors index."""
