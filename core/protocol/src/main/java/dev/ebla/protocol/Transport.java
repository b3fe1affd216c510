package dev.ebla.protocol;

import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.grpc.netty.shaded.io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Event loops, and the gRPC settings on which both ends must agree. Handlers run on the loops, so
 * they must not block.
 */
public final class Transport implements AutoCloseable {
  private static final int WINDOW_BYTES = 8 << 20;
  private static final int CONNECT_MILLIS = 3_000;
  private static final int PING_SECONDS = 10;

  private final EventLoopGroup loops;

  /** A channel, and the one loop that does all its work. */
  public record Link(ManagedChannel channel, Executor eventLoop) {}

  public Transport(String name) {
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    loops =
        new MultiThreadIoEventLoopGroup(
            threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
  }

  /** Pings find a server that has stopped answering, so that its calls can go elsewhere. */
  public Link connect(String address) {
    HostAndPort server = HostAndPort.fromString(address);
    EventLoop loop = loops.next();
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(server.getHost(), server.getPort())
            .usePlaintext()
            .proxyDetector(target -> null)
            .eventLoopGroup(loop)
            .channelType(NioSocketChannel.class)
            .directExecutor()
            .disableRetry()
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
            .flowControlWindow(WINDOW_BYTES)
            .maxInboundMessageSize(Packing.MAX_MESSAGE_BYTES)
            .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_SECONDS / 2, TimeUnit.SECONDS)
            .build();
    return new Link(channel, loop);
  }

  public NettyServerBuilder listen(InetSocketAddress address) {
    return NettyServerBuilder.forAddress(address)
        .bossEventLoopGroup(loops)
        .workerEventLoopGroup(loops)
        .channelType(NioServerSocketChannel.class)
        .directExecutor()
        .flowControlWindow(WINDOW_BYTES)
        .maxInboundMessageSize(Packing.MAX_MESSAGE_BYTES)
        .keepAliveTime(6 * PING_SECONDS, TimeUnit.SECONDS)
        .permitKeepAliveTime(PING_SECONDS / 2, TimeUnit.SECONDS)
        .permitKeepAliveWithoutCalls(true);
  }

  /** The loop that is running the caller. */
  public Executor currentLoop() {
    for (EventExecutor loop : loops) {
      if (loop.inEventLoop()) {
        return loop;
      }
    }
    throw new IllegalStateException(Thread.currentThread().getName() + " is not an event loop");
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
  }
}
