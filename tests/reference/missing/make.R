# Writes the files in this folder: run `Rscript make.R` here.
library(FactoMineR)
library(missMDA)
data(orange)
data(decathlon)

tables <- list(
  airquality = airquality, orange = orange, swiss = swiss, mtcars = mtcars,
  decathlon = decathlon[, 1:10]
)
for (name in names(tables)) write.csv(tables[[name]], paste0(name, ".csv"))

# One line for each case: what describes it, the call, and what `keep` takes from its value.
record <- function(file, cases, template, keep) {
  lines <- sapply(seq_len(nrow(cases)), function(i) {
    case <- as.list(cases[i, , drop = FALSE])
    call <- do.call(sprintf, c(template, unname(case)))
    result <- keep(eval(parse(text = call)), case)
    jsonlite::toJSON(c(case, call = call, result), digits = NA, auto_unbox = TRUE)
  })
  writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file)
}
grid <- function(...) expand.grid(..., stringsAsFactors = FALSE)
first_rows <- function(data, rows) head(tables[[data]], rows)

weights <- function(data, weighted) if (weighted) 1 + seq_len(nrow(tables[[data]])) %% 4
cases <- grid(data = c("airquality", "orange"), ncp = 1:3, scale = c(TRUE, FALSE), weighted = FALSE)
cases <- rbind(cases, transform(cases[cases$ncp == 2, ], weighted = TRUE))
cases <- rbind(cases, list("airquality", 5L, TRUE, FALSE))  # The noise estimate meets its cap.
record(
  "impute.json", cases,
  "imputePCA(%1$s, ncp = %2$d, scale = %3$s, row.w = weights('%1$s', %4$s), threshold = 1e-26, maxiter = 1e5)",
  function(value, case) list(filled = t(value$completeObs)[t(is.na(tables[[case$data]]))])
)
record(
  "impute_wide.json", grid(data = "orange", rows = 6L, ncp = 1:2, scale = c(TRUE, FALSE)),
  "imputePCA(first_rows('%s', %d), ncp = %d, scale = %s, threshold = 1e-26, maxiter = 1e5)",
  function(value, case) list(filled = t(value$completeObs)[t(is.na(first_rows(case$data, case$rows)))])
)

shapes <- data.frame(
  data = c("decathlon", "decathlon", "decathlon", "decathlon", "swiss", "mtcars", "mtcars"),
  rows = c(41L, 11L, 10L, 7L, 47L, 32L, 8L)
)
record(
  "estim_ncp.json", merge(shapes, grid(scale = c(TRUE, FALSE), method = c("GCV", "Smooth"))),
  "estim_ncp(first_rows('%s', %d), scale = %s, method = '%s')",
  function(value, case) list(ncp = value$ncp, criterion = unname(value$criterion))
)

record(
  "estim_ncp_imputed.json", grid(data = c("airquality", "orange"), method = c("GCV", "Smooth")),
  "estim_ncp(imputePCA(%s, threshold = 1e-26, maxiter = 1e5)$completeObs, method = '%s')",
  function(value, case) list(ncp = value$ncp, criterion = unname(value$criterion))
)

coord <- function(data, rank) PCA(tables[[data]], ncp = rank, graph = FALSE)$var$coord
record(
  "rotation.json",
  merge(
    data.frame(method = c("varimax", "varimax", "varimax", "promax", "promax"),
               option = c("", ", normalize = FALSE", ", eps = 1e-12", "", ", m = 2")),
    data.frame(data = c("swiss", "mtcars", "decathlon"), rank = c(2L, 3L, 5L))
  )[c("method", "data", "rank", "option")],
  "%s(coord('%s', %d)%s)",
  function(value, case) list(
    input = unname(coord(case$data, case$rank)), loadings = unname(unclass(value$loadings)),
    rotmat = unname(value$rotmat), text = paste(capture.output(print(value)), collapse = "\n")
  )
)
