# The words that people write in results files, by language. Case and punctuation do not matter.
#
# headings: the names of each column, the preferred one first.
# per_side: headings that take a side's word before or after them, as in "Home goals" and "Tore Heim".
# sides:    the words for the host and the visitor, in headings and in remarks.
# statuses: what a status, a note or a score cell may say of a match.
# cells:    other words. `forfeit` names the side that gave up, and `walkover` the side that won.
#           A row with three words of `standings` heads a league table, which is left out.
en:
  headings:
    date: date, match date, game date, date time, start date
    time: time, match time, kick-off time, kick-off, ko, start time, start
    home: home, team 1, team a, host, hosts, ht
    away: away, team 2, team b, visitor, visitors, guest, at
    home_goals: >-
      fthg, hg, hgoal, hgoals, goals 1, score 1, full time home goals, full time home team goals,
      goals a, score a, team a goals, team a score
    away_goals: >-
      ftag, ag, vgoal, agoals, goals 2, score 2, full time away goals, full time away team goals,
      goals b, score b, team b goals, team b score
    score: score, ft, full time, final score, ft score, score ft, result
    extra_time: extra time, aet, et
    penalties: penalties, pens, shoot-out, pen, pso, p
    winner: winner, won by, winning team, shoot-out winner, penalty winner, through
    status: status, match status
    played: played, is played, finished, is finished, completed
    notes: notes, note, comments, comment, remarks, remark, status notes
    league: div, league, competition, division, tournament, comp
    season: season
    round: round, round number, matchday, matchweek, gameweek, week, wk
    stage: stage, phase, stage name
    group: group, group name, pool, conference
    neutral: neutral, neutral venue, neutral ground
    playoff: play-off
    country: country
    ground: ground, venue, stadium, location, pitch
    home_shots: hs
    away_shots: as
    home_shots_on_target: hst
    away_shots_on_target: ast
    home_xg: hxg, xg 1
    away_xg: axg, xg 2
    odds_home: odds home, home odds, odds 1
    odds_draw: odds draw, draw odds, odds x
    odds_away: odds away, away odds, odds 2
    odds_over: odds over, over odds, over 2.5
    odds_under: odds under, under odds, under 2.5
    odds_closing: odds closing
    odds_average: odds average
  # Of a table with a row for each side of a match.
  side_headings:
    team: team, teams, club, squad
    opponent: opponent, opponents, opposition, against
    side: is home, was home, at home
    goals_for: goals for, gf, scored, team score, goals, score, results, f
    goals_against: goals against, ga, conceded, opponent score, opponent goals, a
  per_side:
    "": team, name, club, side
    _goals: goals, score, goal, goal count, ft, goals ft, score ft, full time, full time goals
    _extra_time: extra time, et, aet, goals et, goals aet, et goals, extra time goals, goals extra time, score et
    _penalties: penalties, pens, pen, shoot-out, penalty score, shoot-out goals, score penalties
    _shots: shots
    _shots_on_target: shots on target, sot
    _xg: xg, expected goals
  sides:
    home: home, home team, home club, team 1, hosts, h
    away: away, away team, away club, team 2, visitor, visitors, a
    neither: both, double
  statuses:
    scheduled: scheduled, timed, fixture, upcoming, not started, not played, unplayed, incomplete, ns
    live: live, in play, in progress, paused, half-time, ht, 1h, 2h, extra time, penalty shoot-out
    finished: finished, match finished, played, complete, completed, final, full time, ft, aet, pen, pens, result
    postponed: postponed, ppd, p-p, r-r, pst
    abandoned: abandoned, suspended, interrupted, abd, a-a
    cancelled: cancelled, canceled, canc, annulled, void, voided, v-v, c-c, n/p
    awarded: awarded, awd, walkover, w/o, forfeit, forfeited, conceded
  cells:
    yes: true, yes, y, t, x, 1, 1.0, neutral
    no: false, no, n, f, 0, 0.0
    bye: bye, free, no game, no match
    standings: p, pld, w, d, l, won, drawn, lost, gd, pts, points
    total: total, totals, grand total, subtotal, sum, average
    forfeit: forfeit, forfeits, forfeited, conceded, withdrew, no-show, did not show, failed to appear,
      did not turn up, failed to turn up, neither team, neither side
de:
  headings:
    date: datum
    time: uhrzeit, anstoß
    home: heim, heimmannschaft, heimteam
    away: gast, gastmannschaft, gastteam, auswärts
    score: ergebnis, endstand
    played: gespielt
    notes: bemerkung, anmerkung
    league: wettbewerb, liga, staffel
    season: saison
    round: spieltag, runde
    group: gruppe
    ground: stadion, spielstätte
  per_side: {_goals: tore}
  sides: {home: heim, away: "gast, auswärts", neither: "beide, beider, beidseitig"}
  statuses:
    finished: beendet
    postponed: verlegt, abgesagt, abgesetzt, absetzung, ausfall, ausgefallen
    abandoned: abgebrochen, abbruch, spielabbruch
    cancelled: annulliert
  cells:
    yes: ja, wahr
    no: nein, falsch
    bye: spielfrei, freilos
    standings: sp, s, u, diff, pkt, punkte
    total: summe, gesamt
    forfeit: nichtantritt, nicht angetreten
nb:
  headings:
    date: dato
    time: tid
    home: hjemmelag, hjemme
    away: bortelag, borte
    score: resultat
    played: spilt
    notes: merknad, kommentar
    league: turnering, divisjon
    season: sesong
    ground: bane
  per_side: {_goals: mål}
  sides: {home: "hjemme, hjemmelag", away: "borte, bortelag", neither: begge}
  statuses: {postponed: utsatt, abandoned: avbrutt, cancelled: "avlyst, annullert"}
  cells: {yes: sann, no: "nei, usann", bye: frilag, total: totalt, standings: "k, v, poeng",
    forfeit: "ikke møtt, møtte ikke"}
sv:
  headings: {home: hemmalag, away: bortalag, league: tävling, season: säsong, round: omgång}
  per_side: {_goals: mål}
  sides: {home: "hemma, hemmalag", away: "borta, bortalag", neither: båda}
  statuses: {postponed: uppskjuten, abandoned: avbruten, cancelled: inställd}
  cells: {yes: sant, no: "nej, falskt", total: summa}
da:
  headings: {home: hjemmehold, away: udehold, season: sæson}
  sides: {home: hjemmehold, away: "ude, udehold"}
  statuses: {postponed: udsat, abandoned: afbrudt, cancelled: aflyst}
  cells: {yes: sand, no: falsk, bye: oversidder, forfeit: udeblevet}
nl:
  headings: {home: thuis, away: uit, score: uitslag, league: competitie, season: seizoen}
  sides: {home: thuis, away: uit}
  statuses: {postponed: "uitgesteld, afgelast", abandoned: gestaakt}
  cells: {yes: waar, no: "nee, onwaar", total: totaal, forfeit: niet opgekomen}
fr:
  headings: {time: heure, home: domicile, away: extérieur, score: résultat, league: compétition, round: journée}
  per_side: {_goals: buts}
  sides: {home: "domicile, recevant", away: "extérieur, visiteur"}
  statuses: {finished: terminé, postponed: reporté, abandoned: arrêté, cancelled: annulé}
  cells: {yes: "oui, vrai", no: "non, faux", bye: exempt, forfeit: forfait}
es:
  headings:
    date: fecha
    time: hora
    home: local
    away: visitante
    score: resultado
    league: competición
    season: temporada
    round: jornada
  per_side: {_goals: goles}
  sides: {home: local, away: visitante, neither: "ambos, doble"}
  statuses: {finished: finalizado, postponed: aplazado, abandoned: suspendido, cancelled: anulado}
  cells: {yes: "sí, verdadero", no: falso, bye: descansa, forfeit: "incomparecencia, no presentado"}
it:
  headings: {date: data, home: casa, away: trasferta, score: risultato, season: stagione, round: giornata}
  per_side: {_goals: gol}
  sides: {home: casa, away: "trasferta, ospite"}
  statuses: {postponed: rinviata, abandoned: sospesa, cancelled: annullata}
  cells: {yes: "si, vero", bye: riposa, total: totale, forfeit: rinuncia}
pt:
  headings: {home: mandante, round: rodada}
  statuses: {postponed: adiado}
  cells: {yes: "sim, verdadeiro", no: não}
# Beside a date these hold a time and a weekday, so every other heading for a date comes first.
last resort:
  headings: {date: "kick-off, day"}
