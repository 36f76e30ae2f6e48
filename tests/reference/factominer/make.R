# Writes this folder's references. Run it from here, with FactoMineR and jsonlite installed.
library(FactoMineR)
options(width = 80)

cars <- transform(mtcars, cyl = factor(cyl), vs = factor(vs), am = factor(am))
cars$gear <- factor(cars$gear, levels = c(5, 3, 4))
arrests <- setNames(USArrests, c("Arrests_for_murder_per_100000_people", names(USArrests)[-1]))
states <- data.frame(state.x77, Region = state.region, Division = state.division)
states$Cold <- factor(ifelse(states$Frost > 100, "y", "n"))
wide <- data.frame(t(swiss[1:14, ]), Kind = factor(c("p", "q", "q", "p", "r", "q")))
square <- data.frame(a = 1:4, b = c(2, 1, 4, 3))
tables <- list(
  iris = iris, cars = cars, arrests = arrests, states = states, wide = wide, square = square
)

cases <- c(
  iris = "PCA(iris, quali.sup = 5, ncp = 2)",
  iris_one_axis = "PCA(iris[1:4], ncp = 1)",
  cars = "PCA(cars, quali.sup = c(2, 8, 9, 10), quanti.sup = 11, ind.sup = c(20, 3), ncp = 3)",
  cars_weighted = "PCA(cars, quali.sup = c(2, 8, 9, 10), quanti.sup = c(1, 11), ind.sup = 7,
    ncp = 3, scale.unit = FALSE, row.w = rep_len(c(1, 2.5, 0.5, 4), 31), col.w = c(0.01, 0.1, 3, 1, 2))",
  arrests = "PCA(arrests, ind.sup = 1:12, scale.unit = FALSE, ncp = 3)",
  states = "PCA(states, quali.sup = 9:11, quanti.sup = 2, scale.unit = FALSE, ncp = 3)",
  wide = "PCA(wide, quali.sup = 15, quanti.sup = 1:2, ncp = 10)",
  square = "PCA(square)"
)

fix_signs <- function(res) {
  signs <- apply(res$svd$V * sqrt(res$call$col.w), 2, function(v) {
    sign(v[abs(v) >= 0.999 * max(abs(v))][1])
  })
  for (element in c("var", "ind", "ind.sup", "quanti.sup", "quali.sup")) {
    for (name in intersect(c("coord", "cor", "v.test"), names(res[[element]]))) {
      res[[element]][[name]] <- sweep(res[[element]][[name]], 2, signs, "*")
    }
  }
  res
}

plain <- function(x) {
  if (is.matrix(x) || is.data.frame(x)) {
    list(index = I(rownames(x)), columns = I(colnames(x)), values = unname(as.matrix(x)))
  } else if (is.list(x)) {
    lapply(unclass(x)[names(x) != "call"], plain)
  } else {
    list(index = I(names(x)), values = I(unname(x)))
  }
}

for (name in names(tables)) write.csv(tables[[name]], paste0(name, ".csv"))
for (name in names(cases)) {
  call <- str2lang(cases[[name]])
  call$graph <- FALSE
  res <- fix_signs(eval(call))
  result <- plain(res[intersect(names(res), c("eig", "var", "ind", "ind.sup", "quanti.sup", "quali.sup"))])
  axes <- seq_len(min(3, ncol(res$ind$coord)))
  result$dimdesc <- plain(dimdesc(res, axes = axes, proba = 0.3))
  text <- capture.output(summary(res))
  text <- text[match("Eigenvalues", text):length(text)]
  document <- list(call = deparse1(call), result = result, summary = text)
  if (name == "cars") document$dimdesc <- capture.output(print(dimdesc(res)))
  jsonlite::write_json(document, paste0(name, ".json"), digits = I(15), auto_unbox = TRUE)
}
