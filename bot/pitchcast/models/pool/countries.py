"""A first guess at each country's level, before any of its clubs has met another's."""

# About UEFA's five-year association coefficients of summer 2019. Results soon outweigh them.
_COUNTRIES_BY_COEFFICIENT = {
    104: "Spain",
    85: "England",
    73: "Italy, Germany",
    58: "France",
    50: "Russia, Portugal",
    39: "Belgium, Ukraine",
    33: "Turkey, Netherlands, Austria",
    27: "Czech Republic, Greece, Croatia, Denmark, Switzerland",
    22: "Cyprus, Serbia, Scotland, Belarus, Sweden",
    19: "Norway, Kazakhstan, Poland, Azerbaijan, Israel",
    16: "Bulgaria, Romania, Slovakia, Slovenia",
    12: "Liechtenstein, Hungary",
    7: "North Macedonia, Moldova, Albania, Republic of Ireland, Finland, Iceland, Bosnia and Herzegovina",
    5: "Lithuania, Latvia, Luxembourg, Armenia, Malta, Estonia, Georgia",
    4: "Wales, Montenegro, Faroe Islands, Gibraltar, Northern Ireland",
    2: "Kosovo, Andorra, San Marino",
}
COEFFICIENTS = {
    name: points for points, names in _COUNTRIES_BY_COEFFICIENT.items() for name in names.split(", ")
}
