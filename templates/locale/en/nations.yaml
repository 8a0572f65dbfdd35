# In a tournament of nations, these words are swapped in every message. The longest match comes first.
club: team
clubs: teams
season: tournament
seasons: tournaments
cup: tournament
home wins, draws and away wins: wins for either side and draws
