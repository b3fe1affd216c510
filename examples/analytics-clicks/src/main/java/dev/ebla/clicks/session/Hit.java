package dev.ebla.clicks.session;

/** One log record. */
public record Hit(String site, Visitor visitor, Click click) {}
