services:
  pitchcast:
    build: .
    image: pitchcast
    restart: unless-stopped
    stop_grace_period: 15s
    environment:
      # Compose reads these from a .env file beside this one.
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:-}
      FOOTBALL_DATA_ORG_TOKEN: ${FOOTBALL_DATA_ORG_TOKEN:-}
      THE_ODDS_API_KEY: ${THE_ODDS_API_KEY:-}
      API_FOOTBALL_KEY: ${API_FOOTBALL_KEY:-}
      DISCORD_WEBHOOK_URL: ${DISCORD_WEBHOOK_URL:-}
      DISCORD_ADMIN_WEBHOOK_URL: ${DISCORD_ADMIN_WEBHOOK_URL:-}
      PITCHCAST_SITE_URL: ${PITCHCAST_DOMAIN:+https://${PITCHCAST_DOMAIN}}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - pitchcast:/pitchcast
      - ./config.yaml:/pitchcast/config.yaml:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: &logging
      driver: json-file
      options: {max-size: 10m, max-file: "3"}

  caddy:
    image: caddy:2
    # One container when .env sets PITCHCAST_DOMAIN, and otherwise none.
    scale: 0${PITCHCAST_DOMAIN:+1}
    restart: unless-stopped
    environment:
      PITCHCAST_DOMAIN: ${PITCHCAST_DOMAIN:-}
    ports:
      - 80:80
      - 443:443
      - 443:443/udp
    volumes:
      - certificates:/data
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    logging: *logging

volumes:
  pitchcast:
  certificates:
