# In a tournament of nations, these words are swapped in every message. The longest match comes first.
klubb: lag
klubbs: lags
klubben: laget
klubbens: lagets
klubber: lag
klubbene: lagene
klubbenes: lagenes
gjennomsnittsklubben: gjennomsnittslaget
# "Lag" is neuter, so what agrees with it changes too.
en klubb: et lag
én klubb: ett lag
en typisk klubb: et typisk lag
en vanlig klubb: et vanlig lag
hver klubb: hvert lag
hver klubbs: hvert lags
hvilken klubb: hvilket lag
denne klubben: dette laget
den svakeste klubben: det svakeste laget
klubben din: laget ditt
sesong: turnering
sesongen: turneringen
sesongens: turneringens
sesonger: turneringer
sesongene: turneringene
sesongprognose: turneringsprognose
sesongslutt: turneringens slutt
cupen: turneringen
cupens: turneringens
cupprognose: turneringsprognose
cupmester: mester
cupgull: tittel
cupvinneren: vinneren
cuptreet: sluttspilltreet
cupinnsatsen: innsatsen
hjemmeseier, uavgjort og borteseier: seier, uavgjort og tap
