"""Tables with gaps: drop the incomplete rows, or fill them by iterative PCA."""
