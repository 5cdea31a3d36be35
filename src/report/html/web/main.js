// Brings the page to life. Each step may read what the earlier ones drew.

import { followAddress } from "./address.js";
import { keepCaseList } from "./case-list.js";
import { readReport } from "./data.js";
import { offerFilters } from "./filters.js";
import { keepFolds } from "./folds.js";
import { keepLists } from "./lists.js";
import { Matrix } from "./matrix.js";
import { keepBar } from "./navigation.js";
import { offerTheme } from "./theme.js";

function start() {
  const report = readReport();
  for (const notice of document.querySelectorAll(".unscripted")) notice.remove();
  offerTheme();
  keepFolds();
  keepLists();
  const [matrix, cases] = ["matrix", "cases"].map((id) => document.getElementById(id));
  if (matrix && cases) {
    new Matrix(matrix, report.cases);
    keepCaseList(cases, report);
  }
  offerFilters(report);
  keepBar();
  followAddress();
}

start();
