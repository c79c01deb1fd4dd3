"""The admin of the stored data, a module for each group of models."""
