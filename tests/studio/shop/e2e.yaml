apps:
  shop: {electron: app}
