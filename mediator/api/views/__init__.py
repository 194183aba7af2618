"""A module for each group of addresses. static/api/openapi.yaml describes them all."""
