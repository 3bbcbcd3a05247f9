package com.example.store;

import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import lab.Journal;

/** Records each request. A listener, unlike a filter, is not on the stack while the request runs. */
class RequestJournal implements ServletRequestListener {
  private static final String ENTRY = "journal";

  @Override
  public void requestInitialized(ServletRequestEvent event) {
    event.getServletRequest().setAttribute(ENTRY, Journal.begin("request"));
  }

  @Override
  public void requestDestroyed(ServletRequestEvent event) {
    ((Journal) event.getServletRequest().getAttribute(ENTRY)).close();
  }
}
