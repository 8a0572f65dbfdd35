# What the presets are called in other languages, where that differs, and the countries that Babel
# lacks or names otherwise than football does.
nb:
  austrian-bundesliga: Østerriksk Bundesliga
  belgian-pro-league: Belgisk Pro League
  champions-league: Mesterligaen
  danish-superliga: Dansk Superliga
  dfb-pokal: Tysk cup
  euro: EM
  europa-league: Europaligaen
  fa-cup: FA-cupen
  international: Landskamper
  norwegian-cup: Cupen
  scottish-premiership: Skotsk Premiership
  swiss-super-league: Sveitsisk Super League
  world-cup: VM
  Antigua and Barbuda: Antigua og Barbuda
  Bosnia and Herzegovina: Bosnia-Hercegovina
  Congo: Kongo
  DR Congo: DR Kongo
  Hong Kong: Hongkong
  Ivory Coast: Elfenbenskysten
  Luxembourg: Luxembourg
  Northern Ireland: Nord-Irland
  Palestine: Palestina
  Saint Vincent and the Grenadines: St. Vincent og Grenadinene
  São Tomé and Príncipe: São Tomé og Príncipe
  Scotland: Skottland
  Turks and Caicos Islands: Turks- og Caicosøyene
  United States Virgin Islands: De amerikanske jomfruøyene
  # Teams outside FIFA, which a file of all international matches also has.
  Basque Country: Baskerland
  Canton Ticino: Ticino
  Elba Island: Elba
  Kernow: Cornwall
  Macau: Macao
  Orkney: Orknøyene
  Saint Barthélemy: Saint-Barthélemy
  Saint Helena: St. Helena
  Saint Martin: Saint-Martin
  Székely Land: Székelyland
  Two Sicilies: Begge Sicilier
  West Papua: Vest-Papua
  Western Isles: Ytre Hebridene
  Yoruba Nation: Joruba
