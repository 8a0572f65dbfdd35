"use strict";
{% for part in ("goals", "strengths", "table", "knockout", "prover/run_in", "prover/search", "prover/claims", "prover/proofs", "simulate", "picks", "needs", "outlook", "page") %}

{% include "site/js/what-if/%s.js" % part %}
{% endfor %}
