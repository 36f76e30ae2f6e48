"""What `eigenpca.sklearn.PCA` is made of."""
