"""HTTP routes, middleware, WebSockets and the server's lifespan."""
