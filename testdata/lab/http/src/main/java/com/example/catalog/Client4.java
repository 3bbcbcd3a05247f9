package com.example.catalog;

import java.io.IOException;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.http.HttpHost;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.apache.http.util.EntityUtils;

/** One route of Apache HttpClient 4. */
public final class Client4 extends Lender.Of<CloseableHttpResponse> {
  private static final RequestConfig CONFIG = RequestConfig.custom().setConnectionRequestTimeout(MAX_WAIT).build();

  private final CloseableHttpClient client;
  private final HttpHost host;

  private Client4(CloseableHttpClient client, HttpHost host) {
    super("PoolingHttpClientConnectionManager", host.toHostString());
    this.client = client;
    this.host = host;
  }

  private CloseableHttpResponse get(String path) throws IOException {
    HttpGet request = new HttpGet(path + "?token=" + Lab.SECRET);
    return client.execute(host, request);
  }

  /** The connection is lent until the body has been read or the response is closed. */
  @Override
  protected CloseableHttpResponse borrow() throws IOException {
    return get("/item");
  }

  @Override
  protected void giveBack(CloseableHttpResponse response) throws IOException {
    EntityUtils.consume(response.getEntity());
    response.close();
  }

  @Override
  protected void stall(Lab.Work work) throws Exception {
    work.run();
    giveBack(get("/never"));
  }

  public static void main(String[] args) throws Exception {
    int[] ports = Lab.numbers("http.ports");
    HttpHost catalog = new HttpHost(Lab.LOOPBACK, ports[0]);
    HttpHost prices = new HttpHost(Lab.LOOPBACK, ports[1]);
    PoolingHttpClientConnectionManager manager = new PoolingHttpClientConnectionManager();
    manager.setDefaultMaxPerRoute(1);
    manager.setMaxPerRoute(new HttpRoute(catalog), CAPACITY);
    manager.setMaxPerRoute(new HttpRoute(prices), CAPACITY);
    manager.setMaxTotal(Stories.is("shared-limit") ? CAPACITY : 20);
    CloseableHttpClient client =
        HttpClients.custom().setConnectionManager(manager).setDefaultRequestConfig(CONFIG).build();
    Stories.tell(new Client4(client, catalog), new Client4(client, prices));
  }
}
